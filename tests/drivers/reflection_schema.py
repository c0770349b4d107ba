#!/usr/bin/env python3
"""Holds docs/reflection.schema.json and docs/reflection.md to the reflection in snapshots/.

Needs the `jsonschema` package. `cargo test` holds the snapshots to the compiler. The schema lets later versions
add fields, so this closes it first: every field must be in the schema, occur in some snapshot, and be documented.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]


def reflections() -> Iterator[tuple[Path, Any]]:
    for path in sorted((ROOT / "snapshots").rglob("*.snap")):
        text = path.read_text(encoding="utf-8")
        for start in re.finditer(r'^\{\n  "version": \d+,\n  "target":', text, re.M):
            yield path, json.JSONDecoder().raw_decode(text, start.start())[0]


def keys_of(value: Any) -> set[str]:
    if isinstance(value, dict):
        return set(value) | keys_of(list(value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def main() -> int:
    schema = json.loads((ROOT / "docs" / "reflection.schema.json").read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    named = [schema, *schema["$defs"].values()]
    definitions = [case for definition in named for case in definition.get("oneOf", [definition])]
    for definition in definitions:
        definition["additionalProperties"] = False
    found = list(reflections())
    validator = Draft202012Validator(schema)
    failures = [f"{path}: {error.message}" for path, value in found for error in validator.iter_errors(value)]

    fields = {name for definition in definitions for name in definition.get("properties", {})}
    failures += [f"no snapshot has `{name}`" for name in sorted(fields - keys_of([value for _, value in found]))]
    manual = (ROOT / "docs" / "reflection.md").read_text(encoding="utf-8")
    failures += [f"docs/reflection.md lacks `{name}`" for name in sorted(fields) if f"`{name}`" not in manual]
    print(*failures, f"{len(found)} reflections, {len(fields)} fields, {len(failures)} failures", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

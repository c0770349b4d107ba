#version 450
// One program for all materials: the manifest's axis `MATERIAL` chooses the module.
import materials.MATERIAL;

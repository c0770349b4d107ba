//! Offsets, sizes and strides under the `std140`, `std430` and `scalar` rules.

"""The `npu` device and `torch_npu`, as a program sees them under `opcheck run`. Only that program imports this."""

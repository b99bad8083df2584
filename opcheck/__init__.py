"""Check calls of Ascend (CANN) operators, with no NPU and no toolkit."""

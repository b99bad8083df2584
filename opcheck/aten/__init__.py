"""Plain PyTorch operators on the npu."""

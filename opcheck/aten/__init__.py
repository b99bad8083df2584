"""Light verdicts on plain PyTorch operators and their aclnn functions, from the table in `specs/_aten`."""

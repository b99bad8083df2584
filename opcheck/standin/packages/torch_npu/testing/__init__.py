"""The helpers with which tests for the npu are written."""

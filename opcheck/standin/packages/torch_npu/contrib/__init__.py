"""Of torch_npu's contributed modules, only `transfer_to_npu` has a stand-in."""

"""From YAML files to `Spec`s."""

"""A GPU's instructions: `recorder` writes them down, and `lowering` makes them steps."""

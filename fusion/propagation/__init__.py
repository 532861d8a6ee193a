"""Cross-modal propagation: spreads the claimed names over voice and face clusters."""

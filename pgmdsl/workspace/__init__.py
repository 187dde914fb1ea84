"""The user's disk: model files, and the settings that apply to them."""

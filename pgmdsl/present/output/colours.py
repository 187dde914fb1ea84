"""The colours that pages and pictures share, by their purpose."""

COLOURS = {
    "paper": "#ffffff",
    "ink": "#1f2328",
    "quiet": "#59636e",
    "faint": "#9aa4af",
    "shade": "#d3dae3",
    "alert": "#c8410b",
    "calm": "#0b62c4",
}
DARK_COLOURS = {
    "paper": "#0d1117",
    "ink": "#e6edf3",
    "quiet": "#a3adb9",
    "faint": "#636e7b",
    "shade": "#3a4656",
    "alert": "#ff9357",
    "calm": "#6cb6ff",
    "rule": "#30363d",
}

"""Results and findings in words: as text, JSON, HTML, Markdown and SARIF."""

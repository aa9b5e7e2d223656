"""ROUGE: reported figures by rouge-score, and equal but quicker arithmetic for inner loops."""

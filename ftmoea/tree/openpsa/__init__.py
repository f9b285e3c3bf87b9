"""The fault tree layer of the Open-PSA Model Exchange Format (.xml)."""

# Real files put descriptions in <label>, so only this attribute gives an element another name.
OWN_NAME = "ftmoea-name"

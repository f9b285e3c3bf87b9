# For Table 1. The paper does not give its tree; this one fits the four rows that it prints.
name: example
tree: OR(AND(BE1,BE2),AND(BE3,OR(BE4,BE5),OR(BE6,BE7)))

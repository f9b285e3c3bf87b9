# A smallest known tree for the table that ChatGPT made up. Rusnac (2023), Table 2.
name: GPT
tree: OR(AND(BE5,OR(BE1,BE2),OR(BE3,BE4)),AND(OR(BE10,BE11),OR(BE6,BE7),OR(BE8,BE9)),BE12)

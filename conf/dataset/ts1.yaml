# A tree with repeated events, first used for SymLearn. Rusnac (2023), Table 2.
name: TS1
tree: OR(AND(OR(AND(BE2,OR(BE1,BE3)),AND(BE9,OR(BE5,BE7)),BE10,BE6),OR(BE5,BE7,BE9)),BE4,BE8)

# From the data published with FT-MOEA and SymLearn (Jimenez-Roa, Volk, Stoelinga and others).
name: spread monitoring
tree: OR(BE1,BE2,BE3,BE4,BE5,BE6,BE7,BE8,BE9,BE10,BE11,BE12,BE13)

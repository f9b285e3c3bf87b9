# From the data published with FT-MOEA and SymLearn (Jimenez-Roa, Volk, Stoelinga and others).
name: SC
tree: OR(AND(BE1,OR(BE2,BE3)),AND(BE4,OR(BE5,BE6)))

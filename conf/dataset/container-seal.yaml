# From the data published with FT-MOEA and SymLearn (Jimenez-Roa, Volk, Stoelinga and others).
name: container seal
tree: OR(AND(BE1,BE2),AND(BE3,BE6,OR(BE4,BE5)))

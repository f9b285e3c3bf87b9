# From the data published with FT-MOEA and SymLearn (Jimenez-Roa, Volk, Stoelinga and others).
name: pressure tank
tree: OR(AND(BE3,OR(BE4,BE5,BE6)),BE1,BE2)

# A monopropellant propulsion system. Rusnac (2023), Table 2.
name: MPPS
tree: OR(AND(BE1,OR(BE2,BE3,BE4)),AND(OR(BE5,BE6),OR(BE7,BE8)))

# The risk of infection with COVID-19. Rusnac (2023), Table 2.
name: COVID-19
tree: AND(BE4,BE8,OR(AND(BE1,OR(BE3,BE5,BE6,BE7,BE9)),BE2))

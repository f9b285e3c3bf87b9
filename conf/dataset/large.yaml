# Two copies of COVID-19: 262,144 rows, enough for workers inside a run to pay.
name: large
tree: OR(AND(BE4,BE8,OR(AND(BE1,OR(BE3,BE5,BE6,BE7,BE9)),BE2)),AND(BE13,BE17,OR(AND(BE10,OR(BE12,BE14,BE15,BE16,BE18)),BE11)))

# Section 3.3: errors in the cut sets and in the data, and size.
names: [phi_c, phi_d, phi_s]

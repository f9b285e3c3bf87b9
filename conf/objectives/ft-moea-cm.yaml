# Section 4.3.1: five errors of the confusion matrix, and size.
names: [spec, sens, prec, npv, acc, phi_s]

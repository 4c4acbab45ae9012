rows = [["ada", 36]]
puts rows.first.last, rows.first.first.upcas

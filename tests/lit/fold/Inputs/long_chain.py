"""Print a function that splits and merges one tensor many times, by ever other sizes."""

LINKS = 5000
FLAT, SPLIT = "tensor<?xf32>", "tensor<?x?xf32>"

print(f"func.func @long(%t0: {FLAT}, %n0: index, %m0: index) -> ({FLAT}, {FLAT}) {{")
print("%c0 = arith.constant 0 : index")
print("%c1 = arith.constant 1 : index")
for i in range(LINKS):
    print(f"%n{i + 1} = arith.addi %n{i}, %c1 : index")
    print(f"%m{i + 1} = arith.muli %m{i}, %m0 : index")
    print(f"%d{i} = tensor.dim %t{i}, %c0 : {FLAT}")
    print(f"%q{i} = arith.divsi %d{i}, %n{i} : index")
    sizes = f"output_shape [%n{i}, %q{i}]"
    print(f"%s{i} = tensor.expand_shape %t{i} [[0, 1]] {sizes} : {FLAT} into {SPLIT}")
    print(f"%t{i + 1} = tensor.collapse_shape %s{i} [[0, 1]] : {SPLIT} into {FLAT}")
print(f"%e = tensor.empty(%m{LINKS}) : {FLAT}")
print(f"return %t{LINKS}, %e : {FLAT}, {FLAT}\n}}")

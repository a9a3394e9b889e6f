# Formulas about tour.json.
ends: AG EF final
AG(initial -> AF running("Inspect")) & !deadlock
E[!done(cash) U final] | A[enabled(brakes) U EX AX EG marked(again)]
tokens(again) >= 2 <-> done("True the wheel") -- never
always(inspect)
never(cash)
together(call, write)
exclusive(brakes, wheel)
requires(cash, call)
one_of(brakes, wheel, cash)

# What a bank asks of the cash machine in atm.bpmn. The second fails, through the alarm.
the bank is contacted: AG(initial -> AF running(contact))
the PIN gets an answer: AG(done(pin) -> AF(done(money) | done(wrong)))
the case can always end: AG EF final

no money without the PIN: AG(running(money) -> done(pin))
one outcome: one_of(money, wrong, alarm)

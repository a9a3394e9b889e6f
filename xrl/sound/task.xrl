<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A task sets its event when it ends, and the event stays set for every later wait. -->
<route name="invoice">
  <sequence>
    <task name="approve" address="finance">
      <event name="approved"/>
    </task>
    <wait_all>
      <event_ref name="approved"/>
    </wait_all>
    <task name="pay" address="bank"/>
    <wait_all>
      <event_ref name="approved"/>
    </wait_all>
    <task name="file" address="finance"/>
  </sequence>
</route>

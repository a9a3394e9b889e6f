<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The route waits for an event that only a later task sets. -->
<route name="invoice">
  <sequence>
    <wait_all>
      <event_ref name="approved"/>
    </wait_all>
    <task name="approve" address="finance">
      <event name="approved"/>
    </task>
    <task name="pay" address="bank"/>
  </sequence>
</route>

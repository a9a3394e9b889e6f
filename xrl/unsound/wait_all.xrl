<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The seller waits for the payment, and the buyer for the goods. -->
<route name="delivery">
  <parallel_sync>
    <sequence>
      <wait_all>
        <event_ref name="paid"/>
      </wait_all>
      <task name="ship" address="seller">
        <event name="shipped"/>
      </task>
    </sequence>
    <sequence>
      <wait_all>
        <event_ref name="shipped"/>
      </wait_all>
      <task name="pay" address="buyer">
        <event name="paid"/>
      </task>
    </sequence>
  </parallel_sync>
</route>

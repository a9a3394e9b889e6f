<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Shipping waits for both events, and both always occur. -->
<route name="delivery">
  <parallel_sync>
    <task name="take_payment" address="finance">
      <event name="paid"/>
    </task>
    <task name="pack" address="store">
      <event name="packed"/>
    </task>
    <sequence>
      <wait_all>
        <event_ref name="paid"/>
        <event_ref name="packed"/>
      </wait_all>
      <task name="ship" address="carrier"/>
    </sequence>
  </parallel_sync>
</route>

<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The payment may never come, but the timeout ends the wait. -->
<route name="reminder">
  <parallel_sync>
    <condition condition="client pays">
      <true>
        <task name="pay" address="client">
          <event name="paid"/>
        </task>
      </true>
    </condition>
    <sequence>
      <wait_all>
        <event_ref name="paid"/>
        <timeout time="14 days" type="relative">
          <task name="remind" address="finance"/>
        </timeout>
      </wait_all>
      <task name="close" address="finance"/>
    </sequence>
  </parallel_sync>
</route>

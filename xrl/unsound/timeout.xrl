<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The timeout stops its branch, so the join never hears from it. -->
<route name="reminder">
  <parallel_sync>
    <task name="pay" address="client">
      <event name="paid"/>
    </task>
    <sequence>
      <wait_all>
        <event_ref name="paid"/>
        <timeout time="14 days" type="relative">
          <sequence>
            <task name="write_off" address="finance"/>
            <stop/>
          </sequence>
        </timeout>
      </wait_all>
      <task name="close" address="finance"/>
    </sequence>
  </parallel_sync>
</route>

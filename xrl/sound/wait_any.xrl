<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Either answer ends the wait. -->
<route name="offer">
  <parallel_sync>
    <choice>
      <task name="accept" address="client">
        <event name="accepted"/>
      </task>
      <task name="decline" address="client">
        <event name="declined"/>
      </task>
    </choice>
    <sequence>
      <wait_any>
        <event_ref name="accepted"/>
        <event_ref name="declined"/>
      </wait_any>
      <task name="close_offer" address="sales"/>
    </sequence>
  </parallel_sync>
</route>

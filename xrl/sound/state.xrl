<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The instance has moved here from another engine, where the order was already paid. -->
<route name="migrated">
  <sequence>
    <state>
      <event name="paid"/>
    </state>
    <wait_all>
      <event_ref name="paid"/>
    </wait_all>
    <task name="ship" address="carrier"/>
  </sequence>
</route>

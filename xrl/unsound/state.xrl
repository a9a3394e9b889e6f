<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The state records the payment, but not the packing, which comes too late. -->
<route name="migrated">
  <sequence>
    <state>
      <event name="paid"/>
    </state>
    <wait_all>
      <event_ref name="paid"/>
      <event_ref name="packed"/>
    </wait_all>
    <task name="pack" address="store">
      <event name="packed"/>
    </task>
  </sequence>
</route>

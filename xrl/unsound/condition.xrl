<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A small loan skips the valuation for which the decision waits. -->
<route name="loan">
  <sequence>
    <condition condition="large amount">
      <true>
        <task name="check_income" address="risk"/>
      </true>
      <true>
        <task name="value_house" address="surveyor">
          <event name="valued"/>
        </task>
      </true>
    </condition>
    <wait_all>
      <event_ref name="valued"/>
    </wait_all>
    <task name="decide" address="manager"/>
  </sequence>
</route>

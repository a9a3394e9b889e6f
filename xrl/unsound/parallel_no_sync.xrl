<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The main path completes, but the detached one may wait for ever. -->
<route name="hiring">
  <sequence>
    <parallel_no_sync>
      <sequence>
        <wait_all>
          <event_ref name="desk_assigned"/>
        </wait_all>
        <task name="install_laptop" address="it"/>
      </sequence>
    </parallel_no_sync>
    <condition condition="works on site">
      <true>
        <task name="assign_desk" address="office">
          <event name="desk_assigned"/>
        </task>
      </true>
    </condition>
    <task name="first_day" address="manager"/>
  </sequence>
</route>

<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- If the interview takes its turn first, it keeps the turn while it waits for the blood
     test. -->
<route name="checkup">
  <sequence>
    <any_sequence>
      <task name="blood_test" address="lab">
        <event name="results"/>
      </task>
      <task name="x_ray" address="radiology"/>
      <sequence>
        <wait_all>
          <event_ref name="results"/>
        </wait_all>
        <task name="interview" address="doctor"/>
      </sequence>
    </any_sequence>
    <task name="report" address="doctor"/>
  </sequence>
</route>

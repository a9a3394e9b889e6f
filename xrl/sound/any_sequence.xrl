<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The examinations happen one at a time, in any order. -->
<route name="checkup">
  <sequence>
    <any_sequence>
      <task name="blood_test" address="lab"/>
      <task name="x_ray" address="radiology"/>
      <task name="interview" address="doctor"/>
    </any_sequence>
    <task name="report" address="doctor"/>
  </sequence>
</route>

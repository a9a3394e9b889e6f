<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- The announcements run on by themselves, while the route goes ahead. -->
<route name="hiring">
  <sequence>
    <task name="sign_contract" address="personnel"/>
    <parallel_no_sync>
      <task name="tell_team" address="manager"/>
      <task name="order_laptop" address="it"/>
    </parallel_no_sync>
    <task name="first_day" address="manager"/>
  </sequence>
</route>

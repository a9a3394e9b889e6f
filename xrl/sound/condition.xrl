<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Both checks run in parallel for a large loan; a small one skips them. -->
<route name="loan">
  <sequence>
    <condition condition="large amount">
      <true>
        <task name="check_income" address="risk"/>
      </true>
      <true>
        <task name="value_house" address="surveyor"/>
      </true>
    </condition>
    <task name="decide" address="manager"/>
  </sequence>
</route>

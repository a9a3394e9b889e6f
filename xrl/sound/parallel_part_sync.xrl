<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Two reviews of three are enough, so one reviewer may decline. -->
<route name="review">
  <sequence>
    <parallel_part_sync number="2">
      <task name="review_ann" address="ann"/>
      <task name="review_bob" address="bob"/>
      <condition condition="eve accepts">
        <true>
          <task name="review_eve" address="eve"/>
        </true>
        <false>
          <stop/>
        </false>
      </condition>
    </parallel_part_sync>
    <task name="decide" address="editor"/>
  </sequence>
</route>

<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Two reviews are needed, but two of the three reviewers may decline. -->
<route name="review">
  <sequence>
    <parallel_part_sync number="2">
      <task name="review_ann" address="ann"/>
      <condition condition="bob accepts">
        <true>
          <task name="review_bob" address="bob"/>
        </true>
        <false>
          <stop/>
        </false>
      </condition>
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

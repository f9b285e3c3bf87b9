<?xml version="1.0" encoding="UTF-8"?>
<opsa-mef>
  <define-fault-tree name="FaultTree">
    <define-gate name="G1">
      <or>
        <gate name="G2" />
        <gate name="G3" />
      </or>
    </define-gate>
    <define-gate name="G3">
      <and>
        <basic-event name="power" />
        <house-event name="G4" />
      </and>
    </define-gate>
    <define-gate name="G2">
      <atleast min="2">
        <basic-event name="pump_A" />
        <basic-event name="насос" />
        <basic-event name="valve" />
      </atleast>
    </define-gate>
  </define-fault-tree>
  <model-data>
    <define-house-event name="G4">
      <constant value="true" />
    </define-house-event>
    <define-basic-event name="pump_A">
      <label>pump (A)</label>
      <attributes>
        <attribute name="ftmoea-name" value="&quot;pump (A)&quot;" />
      </attributes>
      <float value="0.1" />
    </define-basic-event>
    <define-basic-event name="насос">
      <exponential>
        <float value="0.002" />
        <system-mission-time />
      </exponential>
    </define-basic-event>
    <define-basic-event name="valve" />
    <define-basic-event name="power" />
  </model-data>
</opsa-mef>

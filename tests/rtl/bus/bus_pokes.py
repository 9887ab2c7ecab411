"""Single accesses to a wrapper in Verilator, where a test can see all of its state."""


def pulse(unit, line, level=1):
    unit.poke(**{line: level})
    unit.tick()
    unit.poke(**{line: 1 - level})


def reset(unit):
    (line,) = {"aresetn", "presetn", "wb_rst_i"} & set(unit.ports)
    pulse(unit, line, int(line == "wb_rst_i"))


def transfer(unit, ready, **values):
    unit.poke(**values)
    for _ in range(8):
        taken = unit[ready]
        unit.tick()
        if taken:
            return unit.poke(**dict.fromkeys(values, 0))
    raise AssertionError(f"{ready} stays low")


def axi4_lite(unit, address, value):
    unit.poke(s_axi_bready=1, s_axi_rready=1)
    if value is None:
        transfer(unit, "s_axi_arready", s_axi_arvalid=1, s_axi_araddr=address)
    else:
        strobes = {"s_axi_awvalid": 1, "s_axi_wvalid": 1, "s_axi_wstrb": 15}
        transfer(unit, "s_axi_wready", s_axi_awaddr=address, s_axi_wdata=value, **strobes)


def wishbone(unit, address, value):
    data = {} if value is None else {"wb_we_i": 1, "wb_sel_i": 15, "wb_dat_i": value}
    transfer(unit, "wb_ack_o", wb_cyc_i=1, wb_stb_i=1, wb_adr_i=address, **data)


def apb(unit, address, value):
    data = {} if value is None else {"s_apb_pwrite": 1, "s_apb_pstrb": 15, "s_apb_pwdata": value}
    setup = {"s_apb_psel": 1, "s_apb_paddr": address, **data}
    unit.poke(**setup)
    unit.tick()
    transfer(unit, "s_apb_pready", s_apb_penable=1, **setup)

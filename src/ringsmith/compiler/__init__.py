"""Turns a scheme description into unit programs and a SystemVerilog package."""
